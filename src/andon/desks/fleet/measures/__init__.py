"""What cleaned logs show: OEE, the losses behind a gap to target, and a line's bottleneck. Pure."""
