"""The sample company: an invented maker of industrial fans, which lives in a sandbox. Each desk has a part of it."""

NAME = "Brightvane Air Systems"
ZONE = "Europe/Amsterdam"
CURRENCY = "EUR"
SEED = 7

CUSTOMERS = (
    "Aldermoor Climate",
    "Brackwater Marine",
    "Corvane Data Halls",
    "Dunlin Cold Stores",
    "Elmsgate Greenhouses",
    "Fenwold Kitchens",
    "Greyhollow Tunnels",
    "Harrowmere Clinics",
    "Inchgarrow Breweries",
    "Juniper Quay Hotels",
    "Kilnworth Ceramics",
    "Larkfell Dairies",
    "Mossgarth Schools Trust",
    "Northwick Vale HVAC",
    "Otterbank Paint Shops",
    "Pellmarsh Car Parks",
)
