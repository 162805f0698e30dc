"""The mathematics, on plain vectors."""
