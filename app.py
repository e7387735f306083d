"""The dashboard's entry point: streamlit run app.py"""

from mic_core.ui import frame

frame.guard()
frame.show_page()
