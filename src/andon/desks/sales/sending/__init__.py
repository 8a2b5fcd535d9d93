"""What the desk may propose, and the rules under which it is sent."""
