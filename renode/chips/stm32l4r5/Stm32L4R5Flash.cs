// The STM32L4R5's flash in two banks, as it is shipped, where a read gives 64 bits. The caches have
// 32 and 8 lines of four such reads; each read is taken to be cached by itself.
namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class Stm32L4R5Flash : Flash
    {
        public Stm32L4R5Flash() => (Start, Bytes, LineBytes) = (0x08000000, 2048 * 1024, 8);

        // `access` is FLASH_ACR.
        public void Configure(uint access)
        {
            WaitStates = (int)(access & 15);
            PrefetchCode = (access & 1 << 8) != 0;
            CodeCache = (access & 1 << 9) != 0 ? CodeCache ?? new LineCache(sets: 1, ways: 4 * 32) : null;
            DataCache = (access & 1 << 10) != 0 ? DataCache ?? new LineCache(sets: 1, ways: 4 * 8) : null;
        }
    }
}
