"""The Gomocup (Piskvork) protocol."""
