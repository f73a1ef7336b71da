"""Mark a class: its responses, against the keys that were handed out."""
