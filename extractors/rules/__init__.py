"""The built-in extractors: rules over dependency trees."""
