"""The roster's pages in the control room."""
