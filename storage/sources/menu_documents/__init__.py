"""Reading a restaurant's menu from a web page, a PDF, a photo or text."""
