# An export's header is one long line.
# ruff: noqa: E501
import pytest

from andon.desks.supply.plant.model import Source
from tests.supply.layouts.exports import ODOO, rows, said, when

HOUR = 3600


@pytest.mark.parametrize(
    "sales",
    [
        """name,partner_id,state,commitment_date,order_line/product_id,order_line/product_uom_qty,order_line/qty_delivered
        S1,Acme,sale,2026-01-20 12:00:00,[A] Pump,5.0,2.0
        ,,,,[B] Seal,1.0,0.0""",
        """Auftragsreferenz;Kunde;Status;Liefertermin;Auftragszeilen/Produkt;Auftragszeilen/Menge;Auftragszeilen/Gelieferte Menge
        S1;Acme;Verkaufsauftrag;20.01.2026 12:00:00;Pump;5,0;2,0
        ;;;;Seal;1,0;0,0""",
        """Référence de commande,Client,Statut,Date de livraison,Lignes de commande/Produit,Lignes de commande/Quantité,Lignes de commande/Qté livrée
        S1,Acme,Bon de commande,2026-01-20 12:00:00,A,5,2
        ,,,,B,1,0""",
        """Order Reference,Customer,Order Status,Order Reference/Delivery Date,Product,Quantity,Delivery Quantity
        S1,Acme,Sales Order,2026-01-20 12:00:00,[A] Pump,5,2
        S1,Acme,Sales Order,2026-01-20 12:00:00,[B] Seal,1,0""",
        """Order Reference,Customer/Name,Status,Delivery Date,Order Lines/Product/Internal Reference,Order Lines/Quantity,Order Lines/Delivery Quantity
        S1,Acme,Locked,2026-01-20 12:00:00,,0.0,0.0
        ,,,,A,5,2
        ,,,,B,1,0""",
    ],
    ids=["technical", "German", "French", "list of lines", "fields of links and a section heading"],
)
def test_sales_orders_read_alike_however_they_are_exported(odoo, sales):
    loaded = odoo(sales=sales)
    assert rows(loaded, "orders", "order", "line", "customer", "item") == [
        ("S1", "1", "Acme", "A"),
        ("S1", "2", "Acme", "B"),
    ]
    assert loaded.plant.orders.quantity.tolist() == [3, 1]
    assert {when(loaded, due) for due in loaded.plant.orders.due} == {"2026-01-20 12:00"}


def test_only_confirmed_goods_that_are_still_owed_count(odoo):
    loaded = odoo(
        products="Internal Reference,Name,Product Type\nA,Pump,Storable Product\nF,Freight,Service",
        sales="""Order Reference,Customer,Status,Delivery Status,Expected Date,Order Lines/Product,Order Lines/Quantity
        S1,Acme,Sales Order,Not Delivered,2026-01-20,[A] Pump,5
        ,,,,,[F] Freight,1
        ,,,,,[A] Pump,-1
        S2,Acme,Quotation Sent,,,[A] Pump,5
        S3,Acme,Cancelled,,,[A] Pump,5
        S4,Acme,Sales Order,Fully Delivered,2026-01-02,[A] Pump,5""",
    )
    assert loaded.plant.orders.order.tolist() == ["S1"]
    assert "1 quotation, 1 cancelled, 1 closed" in said(loaded)
    assert "a service" in said(loaded)


def test_an_unknown_status_is_refused_under_the_files_own_header(odoo):
    (fault,) = odoo.faults(
        sales="""Auftragsreferenz,Kunde,Status,Liefertermin,Auftragszeilen/Produkt,Auftragszeilen/Menge
        S1,Acme,Freigabe läuft,2026-01-20,Pump,5"""
    )
    assert "x01.csv, row 2, column Status: 'Freigabe läuft' is not a known status" in fault


def test_a_name_that_two_items_share_is_a_fault_but_their_codes_are_not(odoo):
    products = "Internal Reference,Name,Unit\nA,Pump,Units\nB1,Seal,Units\nB2,Seal,Units"
    assert rows(odoo(products=products, stock="Product,Location,Quantity\n[B2] Seal,WH,1"), "stock", "item") == ["B2"]
    assert odoo.faults(products=products, stock="Product,Location,Quantity\nSeal,WH,1") == [
        "x02.csv, row 2, column Product: 'Seal' is the name of several items. Cite it by its code: B1 or B2."
    ]


def test_items_with_no_code_go_by_their_names_which_must_differ(odoo):
    products = "Internal Reference,Name,Unit\nA,Pump,Units\n,Seal,Units"
    assert rows(odoo(products=products), "items", "item") == ["A", "Seal"]
    assert "Give each of them a code" in odoo.faults(products=f"{products}\n,Seal,Units")[0]


def test_external_ids_join_the_lists_and_database_ids_of_products_never_do(odoo):
    loaded = odoo(
        products="id,default_code,name,uom_id/id\n__export__.p7,A,Pump,uom.product_uom_unit\n9,7,Oil,uom.product_uom_kgm",
        stock="product_id/id,location_id,quantity\n__export__.p7,WH,3\n7,WH,4\n9,WH,5",
    )
    assert rows(loaded, "stock", "item") == ["A", "ID 7", "ID 9"]
    assert rows(loaded, "items", "uom") == ["Units", "kg"]


def test_a_bill_is_divided_by_its_batch_in_stock_units(odoo):
    loaded = odoo(
        boms="""Product,Quantity,Unit of Measure,BoM Lines/Component,BoM Lines/Quantity,BoM Lines/Product Unit of Measure
        [A] Pump,2,Dozens,[B] Seal,4,Dozens
        ,,,[C] Oil,600,ml"""
    )
    assert rows(loaded, "bom", "component", "quantity") == [("B", 2), ("C", 0.025)]


def test_the_active_bill_that_comes_first_in_sequence_is_used(odoo):
    loaded = odoo(
        boms="""Product,Sequence,Active,BoM Lines/Component,BoM Lines/Quantity
        [A] Pump,1,,[X] Archived seal,many
        [A] Pump,5,True,[B] Seal,5
        [A] Pump,2,True,[B] Seal,2
        ,,,[C] Oil,1"""
    )
    assert rows(loaded, "bom", "component", "quantity") == [("B", 2), ("C", 1)]


def test_a_bill_whose_cells_were_filled_down_is_still_one_bill(odoo):
    loaded = odoo(boms="Product,Quantity,BoM Lines/Component,BoM Lines/Quantity\nPump,2,Seal,4\nPump,2,Oil,1")
    assert rows(loaded, "bom", "component", "quantity") == [("B", 2), ("C", 0.5)]


def test_a_templates_bill_and_price_serve_each_variant_without_its_own(odoo):
    loaded = odoo(
        products="""Internal Reference,Name,Product Template
        A,Pump,Pump
        A2,Pump,Pump
        B,Seal,Seal
        B2,Seal,Seal""",
        boms="""Product,Product Variant,BoM Lines/Component,BoM Lines/Quantity
        Pump,,[B] Seal (S),1
        Pump,[A2] Pump (Large),[B2] Seal (L),3""",
        prices="Vendor,Product Template,Price,Delivery Lead Time\nV,Seal,2,5",
    )
    assert rows(loaded, "bom", "parent", "component", "quantity") == [("A", "B", 1), ("A2", "B2", 3)]
    assert rows(loaded, "offers", "item") == ["B", "B2"]


def test_a_line_for_some_variants_only_is_refused(odoo):
    boms = "Product,BoM Lines/Component,BoM Lines/Quantity,BoM Lines/Apply on Variants\nPump,Seal,1,Size: L"
    assert "limits the line to some variants" in odoo.faults(boms=boms)[0]


def test_type_routes_and_bill_decide_where_an_item_comes_from(odoo):
    loaded = odoo(
        products="""Internal Reference,Name,Product Type,Routes
        A,Pump,Storable Product,Buy
        ,,,Manufacture
        K,Kit,Consumable,
        G,Glue,Consumable,Buy
        H,Housing,Storable Product,Buy
        V,Valve,Storable Product,Buy
        N,Nozzle,Storable Product,"Manufacture,Replenish on Order (MTO)" """,
        boms="""Product,BoM Type,BoM Lines/Component,BoM Lines/Quantity
        Pump,Manufacture this product,Kit,1
        Kit,Kit,Housing,1
        Housing,Manufacture this product,Glue,1
        Valve,Manufacture this product,Glue,1""",
        prices="Vendor,Product Template,Price,Delivery Lead Time\nV,Pump,2,5\nV,Housing,2,5",
    )
    sources = [Source.MAKE, Source.PHANTOM, Source.UNTRACKED, Source.BUY, Source.MAKE, Source.BUY]
    assert loaded.plant.items.source.tolist() == sources
    assert "with no bill of materials: N." in said(loaded)


def test_a_subcontracted_bill_is_a_step_at_its_vendor(odoo):
    loaded = odoo(
        boms="Product,BoM Type,BoM Lines/Component,BoM Lines/Quantity\nPump,Subcontracting,Seal,1",
        prices="Vendor,Product Template,Price,Unit,Lead Time\nPlater,Pump,30,Dozens,6",
    )
    assert rows(loaded, "routings", "item", "supplier", "lead_days", "unit_price") == [("A", "Plater", 6, "2.5")]
    assert rows(loaded, "bom", "component") == ["B"]
    assert not len(loaded.plant.offers)


BOMS = "ID,Product,Reference,Quantity,BoM Lines/Component,BoM Lines/Quantity\n2,[A] Pump,Mk 2,10,Seal,1\n1,[B] Seal,,1,Oil,1"


@pytest.mark.parametrize(
    ("header", "pump", "seal"), [("Bill of Material/ID", "2", "1"), ("Bill of Material", "Mk 2: [A] Pump", "[B] Seal")]
)
def test_operations_find_their_bill_by_id_or_name(odoo, header, pump, seal):
    loaded = odoo(
        boms=BOMS,
        operations=f"""Operation,Work Center,Sequence,Manual Duration,{header}
        Press,Press,1,2,{seal}
        Test,Bench,20,4,{pump}
        Fit,Bench,10,8,{pump}""",
        centres="Work Center,Capacity,Time Efficiency,Setup Time,Cleanup Time\nBench,2,80,10,5\nPress,1,100,0,0",
    )
    assert rows(loaded, "routings", "item", "step", "run_minutes", "setup_minutes") == [
        ("B", "1", 2, 0),
        ("A", "1", 10, 15),
        ("A", "2", 5, 15),
    ]
    assert loaded.plant.centres.machines.tolist() == [2, 1]


def test_operations_are_never_joined_to_bills_by_position(odoo):
    (fault,) = odoo.faults(
        boms="Product,BoM Lines/Component,BoM Lines/Quantity\nPump,Seal,1",
        operations="Vorgang,Arbeitsplatz,Manuelle Dauer,Stückliste/ID\nFit,Bench,8,1\nTest,Bench,4,1",
    )
    assert "by its database id, which the export of Bills of Materials does not have" in fault


def test_from_version_19_an_operations_time_is_for_the_bills_batch(odoo):
    boms = "Product,Quantity,BoM Lines/Component,BoM Lines/Quantity,Operations/Work Center,Operations/Manual Duration"
    minutes = [
        rows(
            odoo(boms=f"{boms},Operations/Duration Computation\nPump,10,Seal,1,Bench,30,{mode}"),
            "routings",
            "run_minutes",
        )
        for mode in ("Set duration manually", "Fixed")
    ]
    assert minutes == [[30], [3]]


def test_working_times_and_time_off_make_the_calendars(odoo):
    loaded = odoo(
        centres="Code,Arbeitsplatz,Arbeitsstunden\nB1,Bank,Kurz",
        calendars="""Name,Zeitzone,Arbeitszeit,Arbeitszeit/Arbeitszeit von,Arbeitszeit/Arbeitszeit bis
        Kurz,Europe/Zurich,Montag Vormittag,0.5,12
        ,,Mittwochmorgen,13,16.6""",
        leaves="""Reason,Working Hours,Resource,Start Date,End Date
        Shutdown,Kurz,,2026-01-12 00:00:00,2026-01-13 23:59:59
        Dentist,Kurz,Somebody,2026-01-14 08:00:00,2026-01-14 10:00:00""",
    )
    (calendar,) = loaded.plant.calendars
    shifts = [(shift.weekday, shift.start_seconds / HOUR, shift.end_seconds / HOUR) for shift in calendar.shifts]
    assert shifts == [(0, 0.5, 12), (2, 13, 16.6)]
    assert [[when(loaded, end) for end in span] for span in calendar.closures] == [
        ["2026-01-12 00:00", "2026-01-14 00:00"]
    ]
    assert "timezone Europe/Zurich" in said(loaded)


def test_with_no_working_times_the_standard_week_is_assumed_and_said(odoo):
    loaded = odoo(centres="Arbeitsplatz,Arbeitsstunden\nBank,Standard 40 Stunden/Woche")
    assert loaded.plant.centres.calendar.tolist() == [loaded.plant.calendar] == [0]
    assert "taken as Mon-Fri, 08:00-12:00, 13:00-17:00" in said(loaded)
    assert "times in UTC" in said(loaded)


def test_a_two_week_calendar_in_use_is_refused(odoo):
    (fault,) = odoo.faults(
        centres="Work Center,Working Hours\nBench,Rota",
        calendars="""Name,Calendar in 2 weeks mode,Working Time/Day of Week,Working Time/Work from,Working Time/Work to
        Rota,True,Monday,8,12""",
    )
    assert "has two different weeks" in fault


def test_only_stock_in_internal_locations_counts(odoo):
    stock = """Product,Location,Quantity
        Seal,WH/Stock,5
        Seal,Partners/Customers,70
        Seal,Virtuelle Lagerorte/Ausschuss,900
        Seal,WH/Bin,1000"""
    assert odoo(stock=stock).plant.items.stock[1] == 1005
    places = "Full Location Name,Location Type\nWH/Bin,Inventory Loss\nWH/Stock,Internal Location"
    assert odoo(stock=stock, places=places).plant.items.stock[1] == 5


def test_the_quantity_on_hand_serves_where_no_stock_is_exported(odoo):
    products = "Internal Reference,Name,Quantity On Hand\nA,Pump,3"
    assert odoo(products=products).plant.items.stock.tolist() == [3]
    assert odoo(products=products, stock="Product,Location,Quantity\nPump,WH,2").plant.items.stock.tolist() == [2]
    assert odoo(products=products, own={"stock": "item,quantity\nA,1"}).plant.items.stock.tolist() == [1]


def test_prices_are_in_the_purchase_unit_less_discount_and_while_valid(odoo):
    loaded = odoo(
        products="Internal Reference,Name,Mengeneinheit,Einkauf ME\nA,Pump,Einheiten,Einheiten\nC,Oil,ml,Fass",
        units="Mengeneinheit,Kategorie,Typ,Faktor\nFass,Volumen,Größer als die Referenzeinheit,0.005",
        prices="""Sequence,Vendor,Product Template,Quantity,Price,Discount (%),Currency,Delivery Lead Time,Start Date,End Date
        2,Near,Oil,0,900,0,CHF,1,,2026-01-05
        1,Far,Oil,2,1000,12.5,USD,9,2026-01-05,
        0,Gone,Oil,0,1,0,CHF,1,,2026-01-04
        0,Soon,Oil,0,1,0,CHF,1,2026-01-06,""",
        currencies="Currency,Current Rate\nCHF,1\nUSD,1.25",
    )
    offers = loaded.plant.offers
    assert loaded.plant.currency == "CHF"
    assert offers.quoted_price.tolist() == ["900", "875"]
    assert offers.unit_price.tolist() == pytest.approx([900 / 200_000, 700 / 200_000])
    assert offers.min_quantity.tolist() == [0, 400_000]
    assert offers.preferred.tolist() == [False, True]


def test_vendors_of_equal_sequence_are_not_preferred(odoo):
    loaded = odoo(prices="sequence,partner_id,product_tmpl_id,price,delay\n1,V,Seal,2,5\n1,W,Seal,1,5")
    assert not loaded.plant.offers.preferred.any()


def test_vendors_may_be_exported_with_their_products(odoo):
    loaded = odoo(
        products="""Internal Reference,Name,Manufacturing Lead Time,Vendors/Vendor,Vendors/Price,Vendors/Delivery Lead Time
        A,Pump,30,V,5,2
        ,,,W,4,3"""
    )
    assert rows(loaded, "offers", "item", "supplier", "lead_days") == [("A", "V", 2), ("A", "W", 3)]


def test_a_unit_that_cannot_be_converted_is_a_fault(odoo):
    purchases = """Order Reference,Vendor,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit,Expected Arrival
        P1,V,Seal,2,Pallet,2026-01-09"""
    assert "'Pallet' cannot be converted to Units" in odoo.faults(purchases=purchases)[0]
    units = "Unit Name,Contains,Reference Unit\nPallet,40,Pack of 6\nUnits,1,"
    loaded = odoo(purchases=purchases, units=units)
    assert loaded.plant.purchase_orders.quantity.tolist() == [480]
    assert "order_line/product_uom_id" in dict(loaded.tables.order_form["line"])


def test_a_list_of_purchase_lines_gives_the_orders_number_and_the_company(odoo):
    loaded = odoo(
        vendors="Name,Email\nSeals Ltd,a@seals.example",
        purchases="""Order Reference,Partner,Status,Order Reference/Source Document,Product,Quantity,Received Qty,Expected Arrival
        P1 (their 77),"Seals Ltd, Sales desk",Purchase Order,key-1,[B] Seal,10,4,2026-01-09 10:00:00
        P2,Seals Ltd,To Approve,,[B] Seal,10,0,2026-01-09 10:00:00""",
    )
    assert rows(loaded, "purchase_orders", "po", "supplier", "reference") == [("P1", "Seals Ltd", "key-1")]
    assert loaded.plant.purchase_orders.quantity.tolist() == [6]


def test_a_manufacturing_order_still_needs_its_components(odoo):
    loaded = odoo(
        work="""Referenz,Produkt,Zu produzierende Menge,Status,Geplantes Enddatum
        M1,Pump,4,In Bearbeitung,2026-01-07 10:00:00
        M2,Pump,4,Entwurf,2026-01-07 10:00:00"""
    )
    assert rows(loaded, "work_orders", "work_order", "material_issued") == [("M1", False)]


def test_finished_transfers_are_receipts_or_shipments_but_returns_are_neither(odoo):
    loaded = odoo(
        transfers="""Reference,Contact,Source Document,Status,Date of Transfer
        WH/IN/1,V,P1,Done,2026-01-02 10:00:00
        WH/IN/2,Acme,Return of WH/OUT/1,Done,2026-01-03 10:00:00
        WH/OUT/1,Acme,S0,Done,2026-01-02 11:00:00
        WH/OUT/2,Acme,S1,Waiting,
        WH/INT/1,,,Done,2026-01-02 12:00:00"""
    )
    assert rows(loaded, "receipts", "po", "supplier") == [("P1", "V")]
    assert rows(loaded, "shipments", "order") == ["S0"]


def test_rows_that_only_continue_a_field_which_is_not_read_are_no_records(odoo):
    loaded = odoo(products="Internal Reference,Name,Customer Taxes\nA,Pump,19%\n,,Recycling levy")
    assert rows(loaded, "items", "item") == ["A"]


def test_a_spreadsheet_error_is_not_a_line_with_no_quantity(odoo):
    (fault,) = odoo.faults(sales=ODOO["sales"].removesuffix("5") + "#DIV/0!")
    assert "column Order Lines/Quantity: '#DIV/0!'" in fault


def test_an_empty_file_among_exports_is_refused(odoo):
    assert odoo.faults(purchases="") == ["x02.csv: The file is empty. Export it again, or remove it."]


def test_the_latest_of_the_dated_rates_counts(odoo):
    rates = "Date,Currency,Company Rate\n2026-02-01,USD,4\n2026-01-01,USD,1.25\n2025-01-01,USD,2"
    assert rows(odoo(rates=rates, company="Company Name,Currency\nWorks,EUR"), "rates", "rate") == [0.8]


def test_a_reordering_rule_for_a_product_that_is_not_exported_is_kept(odoo):
    loaded = odoo(rules="Product,Location,Min Quantity\n[Z] Archived,WH/Stock,5")
    assert ("Z", 5) in rows(loaded, "items", "item", "safety_stock")
