// Marks a bank of RAM whose bus must wake after it was idle. The core's model says what that costs.
namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class SlowBank : IPeripheral
    {
        public SlowBank(uint start, uint size) => (this.start, this.size) = (start, size);

        public bool Holds(uint address) => address - start < size;

        public void Reset()
        {
        }

        private readonly uint start, size;
    }
}
