"""The catalogue of other people's libraries in `peers/`, and the fetching of their sources."""
