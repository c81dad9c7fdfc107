"""Trained folders, their conversion, and inference on CTranslate2."""
