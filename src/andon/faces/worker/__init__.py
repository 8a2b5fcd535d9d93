"""Running the recurring jobs with no control room: by itself, or for Temporal."""
