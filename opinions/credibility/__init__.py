"""How far a text deserves to be believed."""
