"""What rulegen says while it works. Both loggers carry `Message` objects; neither carries a patient's data."""

import logging

notices = logging.getLogger("rulegen")
progress = logging.getLogger("rulegen.progress")
