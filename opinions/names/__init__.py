"""Ties the words that people use for products to the products of a catalog."""
