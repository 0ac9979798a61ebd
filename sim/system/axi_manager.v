// An AXI4 or AXI4-Lite manager. AW and W go out independently, so either may come first.
module flitwright_tb_axi_manager #(
  parameter [8*40-1:0] NAME = "",
  parameter INDEX = 0,
  parameter ADDRESS = 32,
  parameter SIZE = 2,
  parameter ID = 1,
  parameter BURSTS = 0,
  parameter REGIONS = 1,
  parameter [REGIONS*192-1:0] MAP = 0
) (
  input wire clk, reset,
  output reg awvalid = 1'b0,
  output reg wvalid = 1'b0,
  output reg bready = 1'b0,
  output reg arvalid = 1'b0,
  output reg rready = 1'b0,
  input wire awready, wready, bvalid, arready, rvalid, rlast,
  output reg [ID-1:0] awid, arid,
  output reg [ADDRESS-1:0] awaddr, araddr,
  output reg [7:0] awlen, arlen,
  output reg [2:0] awsize, arsize,
  output reg [1:0] awburst, arburst,
  output wire awlock, arlock,
  output wire [3:0] awcache, arcache, awqos, arqos,
  output wire [2:0] awprot, arprot,
  output reg [(8 << SIZE)-1:0] wdata,
  output reg [(1 << SIZE)-1:0] wstrb,
  output reg wlast,
  input wire [ID-1:0] bid, rid,
  input wire [1:0] bresp, rresp,
  input wire [(8 << SIZE)-1:0] rdata
);
  // Two rings of transactions: reads from 0, and writes from RING.
  localparam RING = 8;

  reg [63:0] address [0:2*RING-1];
  reg [ID-1:0] id [0:2*RING-1];
  reg [7:0] len [0:2*RING-1];
  reg [2:0] size [0:2*RING-1];
  reg [1:0] burst [0:2*RING-1], resp [0:2*RING-1];
  integer beat [0:2*RING-1], since [0:2*RING-1], made [0:1];
  reg [2*RING-1:0] is_open = 0;
  integer aw = 0, w = 0, ar = 0, t, n;
  reg [63:0] at;
  reg [(8 << SIZE)-1:0] data;
  reg [(1 << SIZE)-1:0] strb;
  reg is_faulty;

  wire [ID-1:0] b_id = BURSTS ? bid : 0, r_id = BURSTS ? rid : 0;
  wire r_last = BURSTS ? rlast : 1'b1;

  assign {awlock, arlock, awcache, arcache, awqos, arqos, awprot, arprot} = 0;

  flitwright_tb_prng #(.SALT(2 * INDEX)) prng ();
  flitwright_tb_picker #(
    .SALT(2 * INDEX + 1), .ADDRESS(ADDRESS), .SIZE(SIZE), .NARROW(BURSTS), .BURSTS(BURSTS),
    .REGIONS(REGIONS), .MAP(MAP)
  ) picker ();
  flitwright_tb_watch #(NAME, ID + 2) b (clk, reset, bvalid, bready, {b_id, bresp});
  flitwright_tb_watch #(NAME, ID + 3 + (8 << SIZE)) r (
    clk, reset, rvalid, rready, {r_id, rresp, r_last, rdata}
  );

  initial {made[0], made[1]} = 0;

  function [63:0] address_of(input integer number);
    address_of = scoreboard.beat_address(address[t], len[t], size[t], burst[t], number);
  endfunction

  // Whether these beats may end so: as expected, or with SLVERR if an ERR cut one of them off.
  function may_end(input [1:0] got, input [1:0] expected, input integer first, input integer last);
    integer k;
    begin
      may_end = got == expected;
      if (got == 2 && expected == 0)
        for (k = first; k <= last; k = k + 1)
          if (scoreboard.was_abandoned(address_of(k), size[t], since[t])) may_end = 1'b1;
    end
  endfunction

  // Reads and writes each offer half of the rate.
  task create(input integer ring);
    begin
      t = ring * RING + made[ring] % RING;
      if (prng.chance(options.rate / (BURSTS ? options.min_length + options.max_length : 2))
          && !control.stopping && !is_open[t]) begin
        picker.pick;
        {address[t], len[t], size[t], burst[t]}
            = {picker.address, picker.len, picker.size, picker.burst};
        id[t] = prng.below(-1);
        if (prng.below(2) == 0 || !BURSTS) id[t] = 0;
        resp[t] = picker.mapped ? 0 : 3;
        {beat[t], since[t], is_open[t]} = {32'd0, control.cycle, 1'b1};
        if (ring == 0 && picker.mapped)
          for (n = 0; n <= len[t]; n = n + 1) scoreboard.await_bytes(address_of(n), size[t], 1);
        made[ring] = made[ring] + 1;
        scoreboard.began;
      end
    end
  endtask

  // The oldest open transaction of an ID.
  function integer oldest(input integer ring, input [ID-1:0] wanted);
    integer k, entry;
    begin
      oldest = -1;
      for (k = RING - 1; k >= 0; k = k - 1) begin
        entry = ring * RING + (made[ring] + k) % RING;
        if (is_open[entry] && id[entry] == wanted) oldest = entry;
      end
    end
  endfunction

  task close;
    begin
      is_open[t] = 1'b0;
      scoreboard.finished(since[t], resp[t] == 3);
    end
  endtask

  always @(posedge clk) if (!reset) begin
    if (^{awready, wready, arready} === 1'bx) scoreboard.fail(NAME, "unknown", "a ready is X", 0);
    if (bvalid && bready) begin
      t = oldest(1, b_id);
      if (t < 0 || beat[t] <= len[t]) scoreboard.fail(NAME, "spurious", "a response to no write", b_id);
      else if (!may_end(bresp, resp[t], 0, len[t]))
        scoreboard.fail(NAME, "response", "the wrong BRESP", address[t]);
      else close;
    end
    if (rvalid && rready) begin
      t = oldest(0, r_id);
      if (t < 0) scoreboard.fail(NAME, "spurious", "data for no read", r_id);
      else begin
        at = address_of(beat[t]);
        if (resp[t] != 3) scoreboard.await_bytes(at, size[t], -1);
        if (!may_end(rresp, resp[t] | {scoreboard.is_faulty(at), 1'b0}, beat[t], beat[t]))
          scoreboard.fail(NAME, "response", "the wrong RRESP", at);
        if (rresp == 0 && !picker.holds(at, size[t], rdata))
          scoreboard.fail(NAME, "corrupt", "the wrong data was read", at);
        if (r_last != (beat[t] == len[t]))
          scoreboard.fail(NAME, "length", "RLAST on the wrong beat", at);
        beat[t] = beat[t] + 1;
        scoreboard.moved(1'b1);
        if (r_last) close;
      end
    end
    create(0);
    create(1);

    if (!arvalid || arready) begin
      {arvalid, arid, araddr, arlen, arsize, arburst} <= {1'b0, {(ID + ADDRESS + 13){1'bx}}};
      t = ar % RING;
      if (ar < made[0]) begin
        {arvalid, arid, arlen, arsize, arburst} <= {1'b1, id[t], len[t], size[t], burst[t]};
        araddr <= address[t];
        ar = ar + 1;
      end
    end
    if (!awvalid || awready) begin
      {awvalid, awid, awaddr, awlen, awsize, awburst} <= {1'b0, {(ID + ADDRESS + 13){1'bx}}};
      t = RING + aw % RING;
      if (aw < made[1]) if (!prng.chance(options.pause)) begin
        {awvalid, awid, awlen, awsize, awburst} <= {1'b1, id[t], len[t], size[t], burst[t]};
        awaddr <= address[t];
        aw = aw + 1;
      end
    end
    if (!wvalid || wready) begin
      if (wvalid) scoreboard.moved(1'b1);
      {wvalid, wdata, wstrb, wlast} <= {1'b0, {((9 << SIZE) + 1){1'bx}}};
      t = RING + w % RING;
      if (w < made[1]) if (!prng.chance(options.pause)) begin
        at = address_of(beat[t]);
        picker.fill(at, size[t], resp[t] != 3, prng.below(4) == 0, data, strb, is_faulty);
        resp[t] = resp[t] | {is_faulty, 1'b0};
        {wvalid, wdata, wstrb, wlast} <= {1'b1, data, strb, beat[t] == len[t]};
        if (beat[t] == len[t]) w = w + 1;
        beat[t] = beat[t] + 1;
      end
    end
    bready <= !prng.chance(options.stall);
    rready <= !prng.chance(options.stall);
  end
endmodule
