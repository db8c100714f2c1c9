from datetime import date, timedelta
from decimal import Decimal
from random import Random

from .models import Carrier, Customer, Line, Order, Product

PLACES = ["Alder", "Birch", "Cedar", "Harbour", "Lindström", "Meadow", "North", "O'Neill", "Quarry", "Zürich"]
TRADES = ["Bakery", "Books", "Books & Maps", "Cycles", "Garden, Ltd", "Tools"]
NOTES = ["", "", "", "Leave at the door", 'Marked "fragile", keep dry', "Gate 4 | ring twice", "=2+3", "00731"]


def named(model, names):
    return [model.objects.create(name=name) for name in names]


def seed():
    random = Random(1)
    customers = named(Customer, [f"{place} {trade}" for place in PLACES for trade in TRADES])
    products = named(Product, ["Desk", "Desk lamp", "Notebook", "Pencil", "Stapler"])
    carriers = named(Carrier, ["Parcel post", "Pickup"])
    for number in range(1, 432):
        order = Order.objects.create(
            reference=f"SO-{number:04}",
            customer=random.choice(customers),
            carrier=random.choice(carriers),
            status=random.choice(["New", "Paid", "Shipped"]),
            placed=date(2025, 1, 1) + timedelta(days=number // 2),
            total=Decimal(random.randrange(-5_000, 250_000)) / 100,
            note=random.choice(NOTES),
        )
        Line.objects.create(order=order, product=random.choice(products), quantity=random.randint(1, 9))
