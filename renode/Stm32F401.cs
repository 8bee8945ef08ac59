// STM32F401: RCC, the flash interface, GPIOA, USART2, ADC1, IWDG and the ID register (RM0368).
// It has no crystal, so that firmware which runs here runs whatever a board has fitted.
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Stm32F401 : Chip, IHasFlash
    {
        public Stm32F401(IMachine machine, Tap tap)
            : base(machine, tap, new SerialLine(receiveDepth: 1, transmitDepth: 1, OverrunFlag.ClearedByReading))
        {
        }

        public Flash Flash { get; } = new Flash { Start = 0x08000000, Bytes = 256 * 1024, LineBytes = 16 };

        public Noise Noise { get; set; }

        protected override double CoreHz => Source == 2 ? VcoHz / (2 * Field(this[RccPllcfgr], 16, 2) + 2) : InternalHz;

        protected override bool CanReceive => UartOn && Bit(this[UsartCr1], 2) && PinIsUart(3);

        protected override bool CanTransmit => UartOn && Bit(this[UsartCr1], 3) && PinIsUart(2);

        protected override double Baud => Apb1Hz / this[UsartBrr];

        protected override double ClockError => 0.01; // as trimmed in the factory, at 25 degrees

        protected override double WatchdogCycles =>
            this[IwdgKr] == WatchdogStart ? (this[IwdgRlr] + 1.0) * (4 << (int)this[IwdgPr]) / 32000 * CoreHz : 0;

        protected override uint ResetValue(uint address) => address switch {
            RccCr => 0x00000081,
            RccPllcfgr => 0x24003010,
            RccCsr => ResetCause switch { Cause.Power => 0x0E000000u, Cause.Watchdog => 0x24000000u, _ => 0x14000000u },
            GpioaModer => 0xA8000000,
            IwdgRlr => 0xFFF,
            _ => 0,
        };

        protected override uint Read(uint address) => !Clocked(address) ? 0 : address switch {
            RccCr => this[RccCr] | (this[RccCr] & 0x01000001) << 1, // an oscillator is ready once on
            RccCfgr => this[RccCfgr] & ~0xCu | Source << 2,
            UsartSr => 0xC0u | (PollReceiver() ? 0x20u : 0) | (Overrun ? 0x08u : 0),
            UsartDr => Receive(),
            AdcSr => converter.Poll(Noise) ? 0x2u : 0,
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
            case UsartDr:
                Transmit(value);
                break;
            case AdcCr2:
                ControlAdc(value);
                break;
            case IwdgKr:
                watchdogUnlocked = value == 0x5555;
                if (value == WatchdogStart) {
                    this[IwdgKr] = value;
                }
                if (value == WatchdogStart || value == 0xAAAA) {
                    FeedWatchdog();
                }
                break;
            case IwdgPr:
            case IwdgRlr:
                this[address] = watchdogUnlocked ? value : this[address];
                break;
            case RccPllcfgr:
                Require(!Bit(this[RccCr], 24), "the PLL is changed while it runs");
                this[address] = value;
                break;
            case RccCr:
            case RccCfgr:
            case FlashAcr:
                this[address] = address == RccCr ? value & ~0x02020002u : value;
                ApplyClocks();
                break;
            default:
                this[address] = value;
                break;
            }
        }

        private bool UartOn => Clocked(UsartSr) && Bit(this[UsartCr1], 13);

        private uint Source => Field(this[RccCfgr], 0, 2);

        private double PllInputHz => InternalHz / Field(this[RccPllcfgr], 0, 6);

        private double VcoHz => PllInputHz * Field(this[RccPllcfgr], 6, 9);

        private double Apb1Hz => Bit(this[RccCfgr], 12) ? CoreHz / (2 << (int)Field(this[RccCfgr], 10, 2)) : CoreHz;

        private double Apb2Hz => Bit(this[RccCfgr], 15) ? CoreHz / (2 << (int)Field(this[RccCfgr], 13, 2)) : CoreHz;

        private bool Clocked(uint address) => (address & ~0x3FFu) switch {
            UsartSr => Bit(this[RccApb1enr], 17),
            AdcSr => Bit(this[RccApb2enr], 8),
            GpioaModer => Bit(this[RccAhb1enr], 0),
            _ => true,
        };

        private bool PinIsUart(int pin) => Field(this[GpioaModer], 2 * pin, 2) == 2 && Field(this[GpioaAfrl], 4 * pin, 4) == 7;

        // Only single, software-started, right-aligned 12-bit conversions are modelled.
        private void ControlAdc(uint control)
        {
            const uint on = 1, start = 1 << 30;
            var wasOn = this[AdcCr2] == on;
            this[AdcCr2] = control & ~start;
            adcPoweredAt = wasOn ? adcPoweredAt : Now;
            if ((control & start) == 0) {
                return;
            }
            var adcHz = Apb2Hz / (2 * Field(this[AdcCcr], 16, 2) + 2);
            Require(control == (on | start) && this[AdcCr1] == 0 && Field(this[AdcSqr1], 20, 4) == 0,
                    "the ADC is in a mode that this model does not follow");
            Require(wasOn && Now - adcPoweredAt >= 3e-6 * CoreHz, "the ADC is started within 3 us of power-up");
            Require(adcHz >= 0.6e6 && adcHz <= 36e6, "the ADC's clock is outside 0.6 to 36 MHz");
            Require(Field(this[AdcSqr3], 0, 5) == 1, "the ADC reads another channel than the open pin, PA1");
            Require(Field(this[GpioaModer], 2, 2) == 3 && Field(this[GpioaPupdr], 2, 2) == 0,
                    "PA1 is not a floating analogue input");
            converter.Start();
        }

        private void ApplyClocks()
        {
            var access = this[FlashAcr];
            Require(!Bit(this[RccCr], 16) && !Bit(this[RccPllcfgr], 22) && Source != 1,
                    "the clock relies on a crystal, which may not be fitted");
            if (Bit(this[RccCr], 24)) {
                Require(PllInputHz >= 1e6 && PllInputHz <= 2e6, "the PLL's input is outside 1 to 2 MHz");
                Require(VcoHz >= 192e6 && VcoHz <= 432e6, "the VCO is outside 192 to 432 MHz");
            }
            Require(Source != 2 || Bit(this[RccCr], 24), "the core is switched to a PLL that is off");
            Require(!Bit(this[RccCfgr], 7), "the AHB is divided, which this model does not follow");
            Require(CoreHz <= 84e6 && Apb1Hz <= 42e6, "the core is above 84 MHz or APB1 above 42 MHz");
            Require(CoreHz <= 30e6 * (Field(access, 0, 4) + 1), "flash has too few wait states for the clock");

            Flash.WaitStates = (int)Field(access, 0, 4);
            Flash.PrefetchCode = Bit(access, 8);
            Flash.CodeCache = Bit(access, 9) ? Flash.CodeCache ?? new LineCache(sets: 1, ways: 64) : null;
            Flash.DataCache = Bit(access, 10) ? Flash.DataCache ?? new LineCache(sets: 1, ways: 8) : null;
        }

        private const double InternalHz = 16e6;
        private const uint WatchdogStart = 0xCCCC;
        private const uint IwdgKr = 0x40003000, IwdgPr = 0x40003004, IwdgRlr = 0x40003008;
        private const uint UsartSr = 0x40004400, UsartDr = 0x40004404, UsartBrr = 0x40004408, UsartCr1 = 0x4000440C;
        private const uint AdcSr = 0x40012000, AdcCr1 = 0x40012004, AdcCr2 = 0x40012008, AdcSqr1 = 0x4001202C;
        private const uint AdcSqr3 = 0x40012034, AdcDr = 0x4001204C, AdcCcr = 0x40012304;
        private const uint GpioaModer = 0x40020000, GpioaPupdr = 0x4002000C, GpioaAfrl = 0x40020020;
        private const uint RccCr = 0x40023800, RccPllcfgr = 0x40023804, RccCfgr = 0x40023808;
        private const uint RccAhb1enr = 0x40023830, RccApb1enr = 0x40023840, RccApb2enr = 0x40023844, RccCsr = 0x40023874;
        private const uint FlashAcr = 0x40023C00, IdCode = 0xE0042000;

        private readonly NoisyConverter converter = new NoisyConverter(bits: 12);
        private long adcPoweredAt;
        private bool watchdogUnlocked;
    }
}
