// Checks each packet bit by bit, whatever the width of its source. Only zeros may pad it. The
// sideband is part of `tdata`.
module flitwright_tb_stream_sink #(
  parameter [8*40-1:0] NAME = "",
  parameter INDEX = 0,
  parameter WIDTH = 32,
  parameter ID = 1
) (
  input wire clk, reset,
  input wire tvalid, tlast,
  output reg tready = 1'b0,
  input wire [WIDTH-1:0] tdata,
  input wire [ID-1:0] tid
);
  localparam NONE = -1;

  reg [63:0] position = 0;  // the bits of this packet that have arrived
  reg [31:0] key;           // of a packet that begins with those bits
  integer source, number, found, candidates;

  flitwright_tb_prng #(.SALT(2 * INDEX + 1)) prng ();
  flitwright_tb_watch #(NAME, 1 + WIDTH + ID) beat (
    clk, reset, tvalid, tready, {tlast, tdata, tid}
  );

  // Whether this beat and those before it could be of that packet. Narrow packets can begin alike.
  function fits(input [31:0] its_key, input [63:0] bits);
    reg [63:0] k;
    begin
      fits = position < bits && tlast == (position + WIDTH >= bits);
      for (k = 0; k < WIDTH && fits; k = k + 1)
        fits = tdata[k] === (position + k < bits && streams.packet_bit(its_key, position + k));
      for (k = 0; k < position && fits && its_key != key; k = k + 1)
        fits = streams.packet_bit(its_key, k) == streams.packet_bit(key, k);
    end
  endfunction

  task take_beat;
    begin
      if (position == 0) source = streams.CENTRAL ? streams.connected_source[INDEX] : tid;
      if (!streams.CENTRAL && source != tid)
        scoreboard.fail(NAME, "mixed", "two packets interleave", tid);
      found = NONE;
      candidates = 0;
      if (source >= 0 && source < streams.ENDPOINTS)
        for (number = streams.oldest[source]; number < streams.next[source] && found == NONE
             && !(streams.ORDERED && candidates > 0); number = number + 1)
          if (streams.due[streams.slot(source, number)][INDEX]) begin
            candidates = candidates + 1;
            if (fits(streams.key(source, number), streams.bits[streams.slot(source, number)]))
              found = number;
          end
      if (candidates == 0)
        scoreboard.fail(NAME, "spurious", "a packet that this source did not send", source);
      else if (found == NONE)
        scoreboard.fail(NAME, "corrupt", "the wrong data or TLAST from this source", source);
      else if (tlast) streams.deliver(source, found, INDEX);
      key = streams.key(source, found);
      position = tlast ? 0 : position + WIDTH;
      scoreboard.moved(1'b0);
    end
  endtask

  always @(posedge clk) if (reset) position = 0;
  else begin
    if (tvalid && tready) take_beat;
    tready <= !prng.chance(options.stall);
  end
endmodule
