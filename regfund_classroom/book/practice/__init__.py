"""Exercises that a student solves in the page."""
