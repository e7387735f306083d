"""The peer of the slider benchmark: a slider and two simple charts."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
st.title("Bare page")
controls, *columns = st.columns([1, 2, 2])
value = controls.slider("Value", 0.05, 0.95, 0.5, 0.01)
x = np.linspace(-3, 3, 100)
for place, column in enumerate(columns):
    column.plotly_chart(go.Figure(go.Scatter(x=x, y=np.sin(value * x + place))), key=f"chart {place}")
