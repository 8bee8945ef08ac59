// The STM32F4's flash interface and its ART accelerator.
namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class Stm32F4Flash : Flash
    {
        public Stm32F4Flash() => (Start, Bytes, LineBytes) = (0x08000000, 256 * 1024, 16);

        // `access` is FLASH_ACR.
        public void Configure(uint access)
        {
            WaitStates = (int)(access & 15);
            PrefetchCode = (access & 1 << 8) != 0;
            CodeCache = (access & 1 << 9) != 0 ? CodeCache ?? new LineCache(sets: 1, ways: 64) : null;
            DataCache = (access & 1 << 10) != 0 ? DataCache ?? new LineCache(sets: 1, ways: 8) : null;
        }
    }
}
