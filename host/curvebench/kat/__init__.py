"""The formats of vector files. Each family says what the cases in them mean."""
