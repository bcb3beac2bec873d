"""Jinja2 templates of the exports."""
