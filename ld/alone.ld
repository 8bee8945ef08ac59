/* Added to the linker's own script when one operation is linked alone, to be weighed. */
SECTIONS
{
    .ram_code : { INCLUDE ram_code.ld }
}
INSERT AFTER .data;
