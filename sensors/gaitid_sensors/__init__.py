"""Where frames come from: a Kinect, files or the simulator, and the agent that streams them."""
