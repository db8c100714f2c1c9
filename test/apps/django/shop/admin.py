from django.contrib import admin

from .models import Carrier, Customer, Line, Order, Product

admin.site.register([Carrier, Customer, Product], search_fields=["name"])


class LineInline(admin.TabularInline):
    model = Line
    extra = 1


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    autocomplete_fields = ["customer"]
    inlines = [LineInline]
    list_display = ["reference", "customer", "status", "total", "note"]
    list_filter = ["status"]
    list_per_page = 50
    ordering = ["reference"]
    search_fields = ["reference", "customer__name"]
