"""The records of a review file's log: what they hold, reading them, and keeping them in memory."""
