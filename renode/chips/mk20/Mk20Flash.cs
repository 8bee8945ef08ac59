// The MK20DX256's flash memory controller.
namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class Mk20Flash : Flash
    {
        public Mk20Flash() => (Start, Bytes, LineBytes, CachesPrefetchedLines) = (0, 256 * 1024, 8, true);

        // `control` is FMC_PFB0CR. The divisors are those of the core's clock and the flash's.
        public void Configure(uint control, uint coreDivisor, uint flashDivisor)
        {
            ClockPeriod = System.Math.Max((int)(flashDivisor / coreDivisor), 1);
            WaitStates = ClockPeriod - 1;
            PrefetchCode = (control & 1 << 1) != 0;
            PrefetchData = (control & 1 << 2) != 0;
            CodeCache = (control & 1 << 3) != 0 ? cache : null;
            DataCache = (control & 1 << 4) != 0 ? cache : null;
        }

        private readonly LineCache cache = new LineCache(sets: 8, ways: 4);
    }
}
