"""What every part uses: errors, files, progress and seeds."""
