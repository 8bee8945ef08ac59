"""From what the user asked for to images, and from images to checked measurements."""
