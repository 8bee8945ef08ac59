// Addresses with nothing behind them. Renode lets such accesses pass; silicon raises a bus fault.
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.IRQControllers;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public class ReservedSpace : IDoubleWordPeripheral
    {
        public ReservedSpace(IMachine machine, NVIC nvic)
        {
            bus = machine.SystemBus;
            this.nvic = nvic;
        }

        // Takes every address below `end` that no memory has. Call once, after registration.
        public void FillBelow(ulong end)
        {
            var taken = bus.GetRegisteredPeripherals().Select(each => each.RegistrationPoint.Range).Where(range => range.StartAddress < end);
            ulong free = 0;
            foreach (var range in taken.OrderBy(range => range.StartAddress).Append(new Range(end, 1)).ToList()) {
                if (free < range.StartAddress) {
                    bus.Register(this, new BusRangeRegistration(free, range.StartAddress - free));
                }
                free = range.EndAddress + 1;
            }
        }

        public void Reset()
        {
        }

        // The fault is imprecise, as after a buffered write: it is taken when the block ends.
        public uint ReadDoubleWord(long offset)
        {
            nvic.SetPendingIRQ(BusFault);
            return 0;
        }

        public void WriteDoubleWord(long offset, uint value) => nvic.SetPendingIRQ(BusFault);

        private const int BusFault = 5;

        private readonly IBusController bus;
        private readonly NVIC nvic;
    }
}
