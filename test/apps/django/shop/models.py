from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Customer(Named):
    pass


class Product(Named):
    pass


class Carrier(Named):
    pass


class Order(models.Model):
    reference = models.CharField(max_length=20, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT)
    carrier = models.ForeignKey(Carrier, models.PROTECT)
    status = models.CharField(max_length=10, choices={s: s for s in ["New", "Paid", "Shipped"]}, default="New")
    placed = models.DateField()
    total = models.DecimalField(max_digits=9, decimal_places=2)
    note = models.TextField(blank=True)

    def __str__(self):
        return self.reference


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField()

    def __str__(self):
        return f"{self.quantity} × {self.product}"
