"""What is fitted on labelled pairs: the calibration, the worth of actions, and the query prompt."""
