"""The typed report, and its Markdown, HTML and Word forms."""
