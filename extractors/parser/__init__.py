"""Parser back ends. Each gives Universal Dependencies trees."""
