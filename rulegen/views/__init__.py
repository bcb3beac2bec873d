"""What the terminal and the web application both say."""
