"""The plant of examples/erpnext and examples/odoo in Andon's own tables.

The two differ where the ERPs do: in what units are called, and in that ERPNext promises days and Odoo times.
"""

_CALENDARS = {
    "odoo": """Standard 40 hours/week,Mon-Fri,08:00,12:00
        Standard 40 hours/week,Mon-Fri,13:00,17:00
        Mornings,Mon-Fri,06:30,12:00""",
    "erpnext": """Working week,Mon-Fri,08:00,17:00
        Assembly,Mon-Fri,08:00,12:00
        Assembly,Mon-Fri,13:00,17:00
        Bending,Mon-Fri,08:00,12:00
        Bending,Mon-Fri,13:00,17:00
        Coating,Mon-Fri,06:30,12:00""",
}


def lamps(erp):
    odoo = erp == "odoo"
    each, metre, kilo, dozen = ("Units", "m", "kg", "Dozens") if odoo else ("Nos", "Meter", "Kg", "Box")
    noon, evening = (" 12:00", " 16:00") if odoo else ("", "")
    hours = ("", "", "Mornings") if odoo else ("Assembly", "Bending", "Coating")
    return {
        "settings": f"""setting,value
            company,Deichlicht Leuchten
            timezone,Europe/Berlin
            as_of,2026-03-02 09:00
            calendar,{_CALENDARS[erp].partition(",")[0]}""",
        "calendars": f"calendar,days,start,end\n{_CALENDARS[erp]}",
        "closures": "start,end\n2026-03-13,2026-03-13",
        "rates": "currency,rate\nUSD,0.8",
        "items": f"""item,name,uom,source,safety_stock
            DESK,Desk lamp,{each},,
            WALL,Wall lamp,{each},,
            ARM,Bent arm,{each},,
            FIXKIT,Fixing kit,{each},phantom,
            DRIVER,LED driver,{each},,
            BASE,Cast base,{each},,
            TUBE,Steel tube,{metre},,
            POWDER,Coating powder,{kilo},,
            SCREW,Screw M4,{each},,200
            LABEL,Rating label,{each},untracked,""",
        "stock": "item,quantity\nDESK,4\nARM,15\nDRIVER,20\nBASE,70\nTUBE,12.5\nPOWDER,3.2\nSCREW,500",
        "bom": """parent,component,quantity
            DESK,BASE,1
            DESK,ARM,1
            DESK,DRIVER,1
            DESK,FIXKIT,1
            DESK,LABEL,1
            WALL,ARM,1
            WALL,DRIVER,1
            WALL,FIXKIT,2
            ARM,TUBE,0.45
            ARM,POWDER,0.02
            FIXKIT,SCREW,4""",
        "routings": """item,step,work_center,run_minutes
            DESK,1,Assembly,18
            WALL,1,Assembly,12
            ARM,1,Bending,6
            ARM,2,Coating,3""",
        "work_centers": "work_center,machines,calendar\nAssembly,2,{}\nBending,1,{}\nCoating,1,{}".format(*hours),
        "suppliers": """supplier,name,email
            Elbe Elektro,Elbe Elektro,orders@elbe-elektro.example
            Harbor Components,Harbor Components,sales@harbor-components.example
            Weser Metall,Weser Metall,verkauf@weser-metall.example""",
        "offers": f"""supplier,item,lead_days,unit_price,currency,min_quantity,preferred,purchase_uom,units_per_pack
            Elbe Elektro,DRIVER,28,96,EUR,,yes,{dozen},12
            Harbor Components,DRIVER,14,135,USD,,,{dozen},12
            Weser Metall,BASE,10,6.4,EUR,,,{each},
            Weser Metall,TUBE,3,2.15,EUR,30,,{metre},
            Weser Metall,POWDER,3,14,EUR,,,{kilo},
            Weser Metall,SCREW,3,0.0125,EUR,500,,{each},
            Elbe Elektro,DRIVER,28,90,EUR,10,yes,{dozen},12""",
        "purchase_orders": f"""po,supplier,item,quantity,received,promised,expected
            PO-0041,Elbe Elektro,DRIVER,84,24,{"2026-03-27 12:00," if odoo else "2026-02-23,2026-03-26"}
            PO-0042,Weser Metall,TUBE,30,0,2026-03-04{noon},
            PO-0042,Weser Metall,POWDER,5,0,2026-03-05{noon},""",
        "work_orders": "work_order,item,quantity,finishes,material_issued\nMO-0031,ARM,20,2026-03-03 12:00,no",
        "orders": f"""order,line,customer,item,quantity,due
            SO-0107,1,Hotel Nordstrand,DESK,20,2026-03-06{evening}
            SO-0108,1,Stadtbibliothek,DESK,40,2026-03-19{evening}
            SO-0108,2,Stadtbibliothek,WALL,12,2026-03-19{evening}""",
    }
