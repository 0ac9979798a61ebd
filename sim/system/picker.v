// Chooses a manager's next access, and works out from the address map what should come of it.
module flitwright_tb_picker #(
  parameter SALT = 0,
  parameter ADDRESS = 32,
  parameter SIZE = 2,
  parameter NARROW = 0,  // beats may be narrower than the bus
  parameter BURSTS = 0,
  parameter REGIONS = 1,
  // For each region that it may reach: its first byte, its last, and the last of its last word.
  parameter [REGIONS*192-1:0] MAP = 0
) ();
  reg [63:0] address;
  reg [7:0] len;
  reg [2:0] size;
  reg [1:0] burst;
  reg mapped, is_inside;  // its address is in a region, and all its bytes are

  flitwright_tb_prng #(.SALT(SALT)) prng ();

  task pick;
    reg [63:0] base, last, word_end, low, high, any;
    integer k, beats;
    begin
      k = prng.below(REGIONS);
      {base, last, word_end} = MAP[192*k +: 192];
      size = SIZE;
      burst = 1;
      beats = 1;
      if (NARROW) if (prng.below(3) == 0) size = prng.below(SIZE + 1);
      if (BURSTS) begin
        beats = options.min_length + prng.below(options.max_length - options.min_length + 1);
        if (beats > 256) beats = 256;
        k = prng.below(4);
        if (k == 0 && beats <= 16) burst = 0;
        if (k != 0 && k != 3 && (beats == 2 || beats == 4 || beats == 8 || beats == 16)) burst = 2;
      end
      any[63:32] = prng.below(-1);
      any[31:0] = prng.below(-1);
      address = &(last - base) ? any : base + any % (last - base + 1);
      if (prng.chance(options.misaddress)) begin
        k = prng.below(4);
        address = k == 0 ? any : k == 1 ? base - 1 : k == 2 ? last + 1 : last - any % (beats <<
            size);
      end else if (prng.below(8) == 0) begin
        address = any[0] ? base : last;
      end
      address = address & ~(~64'd0 << ADDRESS);
      if (burst == 2 || !BURSTS) address = address >> size << size;
      k = (4096 >> size) - (address[11:0] >> size);
      if (burst == 1 && beats > k) beats = k;
      len = beats - 1;

      low = burst == 2 ? address - address % (beats << size) : address;
      high = (low >> size << size) + ((burst == 0 ? 1 : beats) << size) - 1;
      {mapped, is_inside} = 2'b00;
      for (k = 0; k < REGIONS; k = k + 1) begin
        {base, last, word_end} = MAP[192*k +: 192];
        if (base <= low && low <= last && (!BURSTS || high <= word_end)) mapped = 1'b1;
        if (base <= low && high <= last) is_inside = 1'b1;
      end
    end
  endtask

  // Fills a beat that is to be written, and tells whether it meets an error.
  task fill(input [63:0] at, input [2:0] beat_size, input is_mapped, input is_sparse,
      output [(8 << SIZE)-1:0] data, output [(1 << SIZE)-1:0] strb, output is_faulty);
    reg [63:0] here;
    integer k;
    begin
      for (k = 0; k < 1 << SIZE; k = k + 1) begin
        here = (at >> SIZE << SIZE) + k;
        strb[k] = here >= at && here >> beat_size == at >> beat_size;
        if (is_sparse) if (prng.below(2) == 0) strb[k] = 1'b0;
        data[8*k +: 8] = strb[k] ? scoreboard.byte_at(here, 1'b1) : 8'd0;
        if (strb[k] && is_mapped) scoreboard.wrote(here);
      end
      is_faulty = |strb && scoreboard.is_faulty(at);
    end
  endtask

  // Whether a beat that was read holds the right bytes.
  function holds(input [63:0] at, input [2:0] beat_size, input [(8 << SIZE)-1:0] data);
    reg [63:0] here;
    integer k;
    begin
      holds = 1'b1;
      for (k = 0; k < 1 << SIZE; k = k + 1) begin
        here = (at >> SIZE << SIZE) + k;
        if (here >= at && here >> beat_size == at >> beat_size)
          if (data[8*k +: 8] !== scoreboard.byte_at(here, 1'b0)) holds = 1'b0;
      end
    end
  endfunction
endmodule
