# An export's header is one long line.
# ruff: noqa: E501
import pytest

from andon.desks.supply.plant.model import Source
from tests.supply.layouts.exports import rows, said, when


@pytest.mark.parametrize(
    "sales",
    [
        """name,customer,docstatus,delivery_date,items.item_code,items.qty,items.delivered_qty,items.conversion_factor
        S1,Acme,1,2026-01-20,A,5,2,1
        ,,,,B,1,0,12""",
        """ID,Kunde,Status,Liefertermin,Artikel-Code (Artikel),Menge (Artikel),Gelieferte Stückzahl (Artikel),Maßeinheit-Umrechnungsfaktor (Artikel)
        S1,Acme,Auszuliefern,2026-01-20,A,"5,00","2,00",1.0
        ,,,,B,"1,00",0,12.0""",
        """Sr,ID,Customer,Status,Item Code (Sales Order Item),Quantity (Sales Order Item),Delivered Qty (Sales Order Item),UOM Conversion Factor (Sales Order Item),Delivery Date (Sales Order Item)
        1,S1,Acme,To Deliver,A,5,2,1,20-01-2026
        2,S1,Acme,To Deliver,B,1,0,12,20-01-2026""",
        """ID   ,Customer ,Delivery Date ,Item Code (Items) ,Quantity (Items) ,Delivered Qty (Items) ,UOM Conversion Factor (Items)
        S1   ,"Acme"   ,2026-01-20    ,                  ,                 ,                      ,
             ,         ,              ,A                 ,             5.0 ,                  2.0 , 1
             ,         ,              ,B                 ,             1.0 ,                  0.0 , 12""",
        '''Data Import Template
        Table:,Sales Order
        DocType:,Sales Order,,,~,Sales Order Item,items,,
        Column Labels:,ID,Customer,Delivery Date,,Item Code,Quantity,Delivered Qty,UOM Conversion Factor
        Column Name:,name,customer,delivery_date,~,item_code,qty,delivered_qty,conversion_factor
        Mandatory:,Yes,Yes,No,,Yes,Yes,No,Yes
        Type:,Data,Link,Date,,Link,Float,Float,Float
        Info:,,Valid Customer,dd-mm-yyyy,,Valid Item,,,
        Start entering data below this line
        ,"""S1""",Acme,20-01-2026,,A,5,2,1
        ,,,,,B,1,0,12''',
    ],
    ids=["technical", "German", "report view", "padded", "Data Export tool"],
)
def test_sales_orders_read_alike_however_they_are_exported(erpnext, sales):
    loaded = erpnext(sales=sales)
    assert rows(loaded, "orders", "order", "line", "customer", "item") == [
        ("S1", "1", "Acme", "A"),
        ("S1", "2", "Acme", "B"),
    ]
    assert loaded.plant.orders.quantity.tolist() == [3, 12]
    assert {when(loaded, due) for due in loaded.plant.orders.due} == {"2026-01-21 00:00"}


def test_purchases_count_in_stock_units_and_returns_are_not_taken_off_twice(erpnext):
    loaded = erpnext(
        purchases="""ID,Supplier,Status,Required By,Item Code (Items),Quantity (Items),UOM Conversion Factor (Items),Received Qty (Items),Returned Qty (Items),To be Delivered to Customer (Items)
        P1,V,To Receive,2026-01-09,B,100,10,60,20,0
        ,,,,B,7,1,0,0,1
        P2,V,On Hold,2026-01-09,B,1,1,0,0,0
        P3,V,Closed,2026-01-09,B,1,1,0,0,0
        P4,V,Draft,2026-01-09,B,1,1,0,0,0"""
    )
    assert loaded.plant.purchase_orders.quantity.tolist() == [400]
    assert "1 on hold, 1 closed, 1 draft" in said(loaded)


def test_a_sites_own_key_field_is_read_and_then_written(erpnext):
    loaded = erpnext(
        purchases="""ID,Supplier,Order Confirmation No,Action ID,Required By,Item Code (Items),Quantity (Items)
        P1,V,their-1,key-1,2026-01-09,B,1"""
    )
    assert rows(loaded, "purchase_orders", "reference") == ["key-1"]
    assert dict(loaded.tables.order_form["order"])["Action ID"] == "$reference"


BOM = "ID,Item,Quantity,Item Code (Items),Qty (Items)"


def test_the_default_bill_is_used_and_two_equal_ones_are_a_fault(erpnext):
    boms = f"{BOM},Is Default,Is Active\nB1,A,1,B,1,0,1\nB2,A,1,B,2,1,1\nB3,A,1,B,3,1,0"
    assert rows(erpnext(boms=boms), "bom", "quantity") == [2]
    (fault,) = erpnext.faults(boms=f"{BOM}\nB1,A,1,B,1\nB2,A,1,B,2")
    assert "row 3, column Item: 'A' has another bill of materials, and neither is the default" in fault


def test_bills_in_separate_files_feed_one_table(erpnext):
    loaded = erpnext(pump=f"{BOM},% Process Loss\nB1,A,4,B,2,20", seal=f"{BOM}\nB2,B,1,C,3")
    assert loaded.plant.bom.per_unit.tolist() == [0.625, 3]


def test_exploded_and_scrap_items_are_not_components(erpnext):
    boms = f"{BOM},Item Code (Exploded Items),Item Code (Scrap Items)\nB1,A,1,B,1,C,C\n,,,,,C,"
    assert rows(erpnext(boms=boms), "bom", "component") == ["B"]


def test_a_report_that_pairs_items_with_operations_counts_each_once(erpnext):
    loaded = erpnext(
        boms="""ID,Item,Item Code (BOM Item),Qty (BOM Item),Workstation (BOM Operation),Operation Time (BOM Operation)
        B1,A,B,1,Bench,5
        B1,A,B,1,Rig,6
        B1,A,C,2,Bench,5
        B1,A,C,2,Rig,6"""
    )
    assert rows(loaded, "bom", "quantity") == [1, 2]
    assert rows(loaded, "routings", "run_minutes") == [5, 6]


def test_an_item_that_the_export_lacks_is_named_once(erpnext):
    assert erpnext.faults(boms=f"{BOM}\nB1,A,1,Z,1") == [
        "x02.csv, row 2, column Item Code (Items): 'Z' is not in the export of Item. Export it too, even if it is archived."
    ]


def test_skipping_a_faulty_component_holds_back_the_orders_for_its_parent(erpnext):
    loaded = erpnext(boms=f"{BOM}\nB1,A,1,B,some", skip_faulty=True)
    assert [order.order for order in loaded.report.not_planned] == ["S1"]


def test_operation_times_are_for_the_bills_quantity_unless_fixed(erpnext):
    loaded = erpnext(
        boms=f"""{BOM},Workstation (Operations),Workstation Type (Operations),Operation Time (Operations),Fixed Time (Operations),Batch Size (Operations)
        B1,A,10,B,1,Bench,,60,0,2
        ,,,,,,Ovens,45,1,1""",
        stations="Workstation Name,Workstation Type,Job Capacity\nBench,,1\nOven 1,Ovens,1\nOven 2,Ovens,1",
    )
    assert rows(loaded, "routings", "work_center", "run_minutes", "setup_minutes") == [
        ("Bench", 3, 0),
        ("Oven 1", 0, 45),
    ]


def test_a_bundle_is_a_phantom_and_any_other_non_stock_item_is_untracked(erpnext):
    loaded = erpnext(
        products="Item Code,Maintain Stock\nA,0\nB,1\nC,0", bundles="Parent Item,Item (Items),Qty (Items)\nA,B,2"
    )
    assert loaded.plant.items.source.tolist() == [Source.PHANTOM, Source.BUY, Source.UNTRACKED]


def test_a_holiday_lists_weekly_days_off_outlast_it_and_its_other_dates_close(erpnext):
    sundays = "\n".join(f",2025-11-{day:02}" for day in (2, 9, 16, 23, 30))
    loaded = erpnext(
        stations="""ID,Holiday List,Start Time (Working Hours),End Time (Working Hours)
        Bench,Six days,6:00:00,14:00:00""",
        holidays=f"ID,Date (Holidays)\nSix days,2025-11-11\n{sundays}",
    )
    calendar = loaded.plant.calendars[loaded.plant.centres.calendar[0]]
    assert [(shift.weekday, shift.start_seconds) for shift in calendar.shifts] == [(day, 21_600) for day in range(6)]
    assert [when(loaded, start) for start, _ in calendar.closures] == ["2025-11-11 00:00"]


def test_a_holiday_list_that_is_not_exported_is_named_and_weekends_are_kept(erpnext):
    loaded = erpnext(stations="Workstation Name,Holiday List\nBench,Works 2026")
    assert {shift.weekday for calendar in loaded.plant.calendars for shift in calendar.shifts} == set(range(5))
    assert "no holidays: Works 2026" in said(loaded)


PRICES = "Item Code,Price List,Supplier,Rate,Lead Time in days,Valid From"


def test_the_latest_buying_price_counts_with_the_items_lead_time_unless_it_has_its_own(erpnext):
    loaded = erpnext(
        prices=f"""{PRICES}
        B,Standard Buying,V,1.00,0,2025-01-01
        B,Standard Buying,V,1.20,0,2025-06-01
        B,Standard Buying,W,2.00,2,2025-01-01
        B,Standard Selling,,9.00,0,2025-01-01"""
    )
    assert rows(loaded, "offers", "supplier", "unit_price", "lead_days") == [("V", "1.2", 7), ("W", "2", 2)]


def test_an_item_with_a_supplier_but_no_price_is_offered_at_the_last_one_paid(erpnext):
    loaded = erpnext(
        products="""Item Code,Lead Time in days,Minimum Order Qty,Last Purchase Rate,Default Purchase Unit of Measure,UOM (UOMs),Conversion Factor (UOMs),Supplier (Supplier Items),Default Supplier (Item Defaults)
        A,5,50,0.35,Box,Box,10,V,W"""
    )
    columns = "supplier", "unit_price", "purchase_uom", "min_quantity", "preferred"
    assert rows(loaded, "offers", *columns) == [("W", "3.5", "Box", 5, True), ("V", "3.5", "Box", 5, False)]
    assert "the last price paid" in said(loaded)


def test_a_price_with_no_supplier_anywhere_is_kept_and_named(erpnext):
    loaded = erpnext(prices=f"{PRICES}\nB,Standard Buying,,1,0,2025-01-01")
    assert rows(loaded, "offers", "item", "lead_days") == [("B", 7)]
    assert "name no supplier: B." in said(loaded)


def test_pricing_rules_are_breaks_on_the_suppliers_price(erpnext):
    loaded = erpnext(
        prices=f"{PRICES}\nB,Standard Buying,V,2,3,2025-01-01",
        rules="""Supplier,Min Qty,Rate or Discount,Rate,Discount Percentage,Item Code (Apply Rule On Item Code)
        V,100,Rate,1.9,0,B
        ,500,Discount Percentage,0,10,B
        V,900,Discount Amount,0,0,B""",
    )
    columns = "supplier", "min_quantity", "unit_price", "lead_days"
    assert rows(loaded, "offers", *columns) == [("V", None, "2", 3), ("V", 100, "1.9", 3), ("V", 500, "1.8", 3)]


def test_a_supplier_that_may_not_be_ordered_from_is_not_approved(erpnext):
    loaded = erpnext(
        suppliers="""ID,Supplier Name,Disabled,Block Supplier,Hold Type
        S-1,One,0,0,
        S-2,Two,1,0,
        S-3,Three,0,1,All
        S-4,Four,0,1,Payments"""
    )
    assert loaded.plant.suppliers.approved.tolist()[:4] == [True, False, False, True]


def test_rates_come_from_the_exchange_list_either_way_round_or_else_from_orders(erpnext):
    loaded = erpnext(
        purchases="""ID,Supplier,Date,Currency,Exchange Rate,Required By,Item Code (Items),Quantity (Items)
        P1,V,2026-01-02,EUR,"1,00",2026-01-09,B,1
        P2,V,2026-01-02,GBP,"1,15",2026-01-09,B,1
        P3,V,2025-01-02,GBP,"1,25",2026-01-09,B,1
        P4,V,2026-01-02,USD,"0,99",2026-01-09,B,1""",
        rates="Date,From Currency,To Currency,Exchange Rate\n2026-01-01,EUR,USD,1.25\n2026-02-01,USD,EUR,0.5",
    )
    assert loaded.plant.currency == "EUR"
    assert dict(rows(loaded, "rates", "currency", "rate")) == {"GBP": 1.15, "USD": 0.8}


def test_a_price_in_a_currency_with_no_rate_is_refused(erpnext):
    (fault,) = erpnext.faults(
        company="Company,Default Currency\nWorks,EUR", prices="Item Code,Supplier,Rate,Currency\nB,V,1,USD"
    )
    assert "'USD' has no rate" in fault


def test_issued_material_is_counted_once_in_the_work_order_and_not_as_stock(erpnext):
    loaded = erpnext(
        work="""ID,Item To Manufacture,Status,Qty To Manufacture,Manufactured Qty,Material Transferred for Manufacturing,Work-in-Progress Warehouse,Planned Start Date
        W1,A,In Process,10,1,4,Floor - W,2026-01-06 08:00:00
        W2,A,Not Started,5,0,0,Floor - W,2026-01-07 08:00:00
        W3,A,Stopped,5,0,0,Floor - W,2026-01-07 08:00:00""",
        stock="Item,Warehouse,Balance Qty\nB,Stores - W,2\nB,Floor - W,3\nB,Returns - W,40\nTotal,,45",
        places="ID,Is Rejected Warehouse\nReturns - W,1",
        boms=f"{BOM}\nB1,A,1,B,1",
    )
    work = loaded.plant.work_orders
    assert list(zip(work.quantity, work.material_issued, strict=True)) == [(3, True), (6, False), (5, False)]
    assert loaded.plant.items.stock.tolist() == [0, 2, 0]


def test_submitted_receipts_give_what_was_accepted_and_when(erpnext):
    loaded = erpnext(
        receipts="""ID,Lieferant,Status,Datum,Buchungszeit,Ist Retoure,Artikel-Code (Artikel),Angenommene Menge (Artikel),Empfangene Menge (Artikel),Umrechnungsfaktor (Artikel),Bestellung (Artikel)
        R1,V,Abrechnen,2026-01-02,9:05:01.123456,0,B,8,10,5,P1
        R2,V,Entwurf,2026-01-02,10:00:00,0,B,8,8,5,P1
        R3,V,Abrechnen,2026-01-03,10:00:00,1,B,-2,-2,5,P1"""
    )
    ((po, quantity, received),) = rows(loaded, "receipts", "po", "quantity", "received")
    assert (po, quantity, when(loaded, received)) == ("P1", 40, "2026-01-02 09:05")


@pytest.mark.parametrize("posted", ["46024,09:00:00", "46024,0.375", "2026-01-02,0.375"])
def test_a_posting_date_and_time_may_be_a_spreadsheets_numbers(erpnext, posted):
    header = "Supplier,Date,Posting Time,Item Code (Items),Accepted Quantity (Items)"
    loaded = erpnext(receipts=f"{header}\nV,{posted},B,8")
    assert when(loaded, *rows(loaded, "receipts", "received")) == "2026-01-02 09:00"


def test_lines_with_bare_headers_keep_their_own_orders(erpnext):
    sales = "ID,Customer,Item Code,Qty,Delivery Date\nS1,Acme,A,1,2026-01-20\nS2,Acme,A,2,2026-01-20"
    assert rows(erpnext(sales=sales), "orders", "order") == ["S1", "S2"]


def test_a_stock_list_with_many_of_an_items_fields_is_still_stock(erpnext):
    stock = "ID,Item Code,Item Name,Warehouse,Actual Qty,Stock UOM,Valuation Rate\nx1,B,Seal,Stores,4,Nos,2"
    assert rows(erpnext(stock=stock), "stock", "item", "quantity") == [("B", 4)]


def test_submitted_supplier_quotations_are_offers(erpnext):
    loaded = erpnext(
        quotations="""ID,Supplier,Status,Item Code (Items),Quantity (Items),Rate (Items),Supplier Lead Time (days) (Items)
        Q1,V,Submitted,B,50,1.5,3
        Q2,W,Expired,B,50,1,3"""
    )
    assert rows(loaded, "offers", "supplier", "min_quantity", "lead_days") == [("V", 50, 3)]


def test_a_selling_price_is_left_out_when_a_spreadsheet_has_put_a_point_in_its_flag(erpnext):
    loaded = erpnext(prices="Item Code,Supplier,Buying,Rate\nB,V,1.0,2\nA,,0.0,90")
    assert rows(loaded, "offers", "item") == ["B"]


def test_bills_exported_without_their_items_are_refused(erpnext):
    faults = erpnext.faults(boms="ID,Item,Quantity,Is Default,Is Active\nB1,A,1,1,1")
    assert "looks like the BOM list of ERPNext, but has no column for component" in faults[0]
