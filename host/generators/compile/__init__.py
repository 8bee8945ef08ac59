"""The passes from a program to verified code. docs/generators.md describes them."""
