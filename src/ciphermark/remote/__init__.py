"""The engine on other machines: boards over ssh, and fleets on Dask."""
