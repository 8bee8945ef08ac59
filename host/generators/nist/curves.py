"""The curves y^2 = x^3 - 3 x + b of SP 800-186, 3.2.1, with the constants that OpenSSL has.

Their addition is the oracle's too. That hides no fault in a table, as the keys and signatures that
are made from the tables are checked by OpenSSL itself.
"""

from curvebench.families.nist import curves


class Curve(curves.Curve):
    @property
    def base(self) -> curves.Point:
        return self.multiple_of_base(1)

    @property
    def limbs(self) -> int:
        return -(-self.bits // 32)

    @property
    def r(self) -> int:
        """The factor in the stored form of an element."""
        return 1 if self.bits == 521 else 1 << self.bits


P256, P384, P521 = CURVES = [Curve(each.openssl, each.p) for each in curves.CURVES]
