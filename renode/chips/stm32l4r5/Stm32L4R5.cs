// STM32L4R5: RCC, PWR, the flash interface, ports A and G, LPUART1, ADC1, IWDG and the ID register.
// It has no crystal, and its regulator stays in range 1.
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Stm32L4R5 : Chip, IHasFlash
    {
        public Stm32L4R5(IMachine machine, Tap tap)
            : base(machine, tap, new SerialLine(receiveDepth: 1, transmitDepth: 1, OverrunFlag.ClearedByWriting))
        {
        }

        public Flash Flash => flash;

        public Noise Noise { get; set; }

        protected override double CoreHz => Bit(this[RccCfgr], 7) ? SystemHz / 2 : SystemHz;

        protected override bool CanReceive => UartOn && Bit(this[UartCr1], 2) && PinIsUart(8);

        protected override bool CanTransmit => UartOn && Bit(this[UartCr1], 3) && PinIsUart(7);

        protected override double Baud => 256 * CoreHz / this[UartBrr];

        protected override double ClockError => 0.01;

        protected override double WatchdogCycles =>
            this[IwdgKr] == WatchdogStart ? (this[IwdgRlr] + 1.0) * (4 << (int)this[IwdgPr]) / 32000 * CoreHz : 0;

        protected override uint ResetValue(uint address) => address switch {
            RccCr => 0x00000061,
            RccPllcfgr => 0x00001000,
            RccCsr => ResetCause switch { Cause.Power => 0x0C000600u, Cause.Watchdog => 0x24000600u, _ => 0x14000600u },
            PwrCr5 => 0x100,
            FlashAcr => 0x600,
            Gpioa => 0xABFFFFFF,
            Gpiog => 0xFFFFFFFF,
            AdcCr => DeepPowerDown,
            IwdgRlr => 0xFFF,
            _ => 0,
        };

        protected override uint Read(uint address) => !Clocked(address) ? 0 : address switch {
            RccCr => this[RccCr] | (this[RccCr] & 0x01000001) << 1 | (this[RccCr] & 0x100) << 2, // ready once on
            RccCfgr => this[RccCfgr] | Source << 2,
            UartIsr => 0xC0u | (PollReceiver() ? 0x20u : 0) | (Overrun ? 0x08u : 0),
            UartRdr => Receive(),
            AdcIsr => this[AdcCr] & 1 | (converter.Poll(Noise) ? 0x4u : 0),
            AdcDr => converter.TakeResult(),
            IdCode => EmulatorId,
            _ => this[address],
        };

        protected override void Write(uint address, uint value)
        {
            if (!Clocked(address)) {
                return;
            }
            switch (address) {
            case UartTdr:
                Transmit(value);
                break;
            case UartIcr when Bit(value, 3):
                ClearOverrun();
                break;
            case UartBrr:
                Require(!Bit(this[UartCr1], 0), "the LPUART's divisor is changed while it runs");
                this[address] = value & 0xFFFFF;
                break;
            case AdcCr:
                ControlAdc(value);
                break;
            case RccAhb2rstr when Bit(value, 13):
                (this[AdcCr], this[AdcSqr1], this[AdcCcr]) = (DeepPowerDown, 0, 0);
                break;
            case IwdgKr:
                watchdogUnlocked = value == 0x5555;
                this[IwdgKr] = value == WatchdogStart ? value : this[IwdgKr];
                if (value is WatchdogStart or 0xAAAA) {
                    FeedWatchdog();
                }
                break;
            case IwdgPr or IwdgRlr when !watchdogUnlocked:
                break;
            case RccCr or RccCfgr or RccPllcfgr or PwrCr5 or FlashAcr:
                SetClocks(address, value);
                break;
            default:
                this[address] = value;
                break;
            }
        }

        private uint Source => Field(this[RccCfgr], 0, 2);

        private double PllInputHz => InternalHz / (Field(this[RccPllcfgr], 4, 4) + 1);

        private double VcoHz => PllInputHz * Field(this[RccPllcfgr], 8, 7);

        private double SystemHz => Source switch { 0 => 4e6, 3 => VcoHz / (2 * Field(this[RccPllcfgr], 25, 2) + 2), _ => InternalHz };

        private bool UartOn => Clocked(UartCr1) && Bit(this[UartCr1], 0);

        private bool Clocked(uint address) => (address & ~0x3FFu) switch {
            Pwr => Bit(this[RccApb1enr1], 28),
            UartCr1 => Bit(this[RccApb1enr2], 0),
            Gpioa => Bit(this[RccAhb2enr], 0),
            Gpiog => Bit(this[RccAhb2enr], 6),
            AdcIsr => Bit(this[RccAhb2enr], 13),
            _ => true,
        };

        // Port G has a supply of its own, and is cut off until the firmware declares that valid.
        private bool PinIsUart(int pin) => Bit(this[PwrCr2], 9) && Field(this[Gpiog], 2 * pin, 2) == 2
                                        && Field(this[Gpiog + Afr + (uint)pin / 8 * 4], pin % 8 * 4, 4) == 8;

        // Only single, software-started 12-bit conversions, on a clock from the AHB, are modelled.
        private void ControlAdc(uint control)
        {
            const uint enable = 1, start = 4, regulator = 1 << 28;
            var before = this[AdcCr];
            Require((control & regulator) == 0 || ((before | control) & DeepPowerDown) == 0, "the ADC's regulator is started in deep power-down");
            regulatorOnAt = (before & regulator) != 0 ? regulatorOnAt : Now;
            this[AdcCr] = control & ~start | before & enable;
            if ((control & enable) != 0) {
                Require((control & regulator) != 0 && Now - regulatorOnAt >= 20e-6 * CoreHz, "the ADC is enabled within 20 us of its regulator");
                Require(Field(this[AdcCcr], 16, 2) >= 2, "the ADC has no clock, or one that may be too fast");
            }
            if ((control & start) != 0) {
                Require((before & enable) != 0, "the ADC is started before it is enabled");
                Require(this[AdcSqr1] == 8 << 6, "the ADC reads another channel than the open pin, PA3");
                Require(Field(this[Gpioa], 6, 2) == 3, "PA3 is not an analogue input");
                converter.Start();
            }
        }

        private void SetClocks(uint address, uint value)
        {
            const uint ready = 0x02020402, status = 0xC, outputs = 0x01110000;
            var hertzBefore = CoreHz;
            Require(address != RccPllcfgr || !Bit(this[RccCr], 24) || ((value ^ this[address]) & ~outputs) == 0, "the PLL is changed while it runs");
            this[address] = value & ~(address switch { RccCr => ready, RccCfgr => status, _ => 0u });

            Require(!Bit(this[RccCr], 16) && Source != 2, "the clock relies on a crystal, which may not be fitted");
            if (Bit(this[RccCr], 24)) {
                Require(Field(this[RccPllcfgr], 0, 2) == 2 && Bit(this[RccCr], 8), "the PLL does not run from the 16 MHz oscillator");
                Require(PllInputHz >= 4e6 && VcoHz >= 64e6 && VcoHz <= 344e6, "the PLL's input is below 4 MHz, or its VCO outside 64 to 344");
            }
            Require(Source != 3 || (Bit(this[RccCr], 24) && Bit(this[RccPllcfgr], 24)), "the core is switched to a PLL that is off");
            Require((this[RccCfgr] & 0x3F70) == 0, "a bus is divided in a way that this model does not follow");
            Require(SystemHz <= (Bit(this[PwrCr5], 8) ? 80e6 : 120e6), "the core is above 120 MHz, or above 80 without the boost");
            Require(CoreHz <= 20e6 * (Field(this[FlashAcr], 0, 4) + 1), "flash has too few wait states for the clock");
            if (CoreHz != hertzBefore) {
                var eased = 2 * hertzBefore >= CoreHz && Now - clockSetAt >= 1e-6 * hertzBefore;
                Require(CoreHz <= 80e6 || eased, "the core goes above 80 MHz without 1 us at half its clock");
                clockSetAt = Now;
            }
            flash.Configure(this[FlashAcr]);
        }

        private const double InternalHz = 16e6;
        private const uint WatchdogStart = 0xCCCC, DeepPowerDown = 1 << 29;
        private const uint IwdgKr = 0x40003000, IwdgPr = 0x40003004, IwdgRlr = 0x40003008;
        private const uint Pwr = 0x40007000, PwrCr2 = 0x40007004, PwrCr5 = 0x40007080;
        private const uint UartCr1 = 0x40008000, UartBrr = 0x4000800C, UartIsr = 0x4000801C, UartIcr = 0x40008020;
        private const uint UartRdr = 0x40008024, UartTdr = 0x40008028;
        private const uint RccCr = 0x40021000, RccCfgr = 0x40021008, RccPllcfgr = 0x4002100C, RccAhb2rstr = 0x4002102C;
        private const uint RccAhb2enr = 0x4002104C, RccApb1enr1 = 0x40021058, RccApb1enr2 = 0x4002105C, RccCsr = 0x40021094;
        private const uint FlashAcr = 0x40022000, Gpioa = 0x48000000, Gpiog = 0x48001800, Afr = 0x20;
        private const uint AdcIsr = 0x50040000, AdcCr = 0x50040008, AdcSqr1 = 0x50040030, AdcDr = 0x50040040, AdcCcr = 0x50040308;
        private const uint IdCode = 0xE0042000;

        private readonly Stm32L4R5Flash flash = new Stm32L4R5Flash();
        private readonly NoisyConverter converter = new NoisyConverter(bits: 12);
        private long regulatorOnAt, clockSetAt;
        private bool watchdogUnlocked;
    }
}
