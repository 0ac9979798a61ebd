// Offers a write of one beat on AW and W at once. They may be taken in either order.
module <{ style.prefix }>_write_fork (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire valid_i,
  output wire ready_o,
  output wire awvalid_o,
  input  wire awready_i,
  output wire wvalid_o,
  input  wire wready_i
);

  reg address_taken_q, data_taken_q;

  wire address_taken = address_taken_q | (awvalid_o & awready_i);
  wire data_taken = data_taken_q | (wvalid_o & wready_i);

  assign awvalid_o = valid_i & ~address_taken_q;
  assign wvalid_o = valid_i & ~data_taken_q;
  assign ready_o = address_taken & data_taken;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      address_taken_q <= 1'b0;
      data_taken_q <= 1'b0;
    end else begin
      address_taken_q <= address_taken & ~ready_o;
      data_taken_q <= data_taken & ~ready_o;
    end
  end

endmodule
