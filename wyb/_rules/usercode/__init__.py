"""Users' Python files: loading them, and running their functions under inspection."""
