"""The default method: a small recurrent network, taught by a transformer."""
