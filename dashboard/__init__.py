"""The Streamlit pages. They show what the engine computes, and compute nothing."""
