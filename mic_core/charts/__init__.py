"""Results to Plotly figures. Charts use only scatter and bar traces, which `export` can also draw for print."""
