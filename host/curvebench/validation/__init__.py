"""The timing models against figures that others measured on silicon."""
